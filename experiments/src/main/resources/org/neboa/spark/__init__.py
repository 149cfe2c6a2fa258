"""neboa's pipeline stages for PySpark. Each hands its work to the Java class of the same name.

PySpark finds a saved stage's Python class by its Java name, so this module must lie here.
"""
from collections.abc import Mapping, Sequence
from typing import Any, Callable, Optional

from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.util import JavaMLReadable, JavaMLWritable
from pyspark.ml.wrapper import JavaEstimator, JavaModel, JavaParams
from pyspark.sql import DataFrame, SparkSession

__all__ = ["NeboaEstimator", "NeboaModel"]


def _pairs(value: Any) -> list[str]:
    """Takes a dictionary, or a list of NAME=VALUE."""
    if not isinstance(value, Mapping):
        return TypeConverters.toListString(value)
    return [f"{name}={_spelled(own)}" for name, own in value.items()]


def _spelled(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return ",".join(map(_spelled, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _with_params(**converters: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Gives a class a parameter of each name, with its setter."""
    def setter(name: str) -> Callable[[Any, Any], Any]:
        return lambda self, value: self._set(**{name: value})

    def add(stage: Any) -> Any:
        for name, converter in converters.items():
            setattr(stage, name, Param(Params._dummy(), name, "", converter))
            setattr(stage, "set" + name[0].upper() + name[1:], setter(name))
        return stage
    return add


@_with_params(
    scoreCol=TypeConverters.toString,
    kindCol=TypeConverters.toString,
    anomalyCol=TypeConverters.toString,
    falseAlarmRate=TypeConverters.toFloat,
    targetCol=TypeConverters.toString,
    predictionCol=TypeConverters.toString,
    uncertaintyCol=TypeConverters.toString,
    interval=TypeConverters.toFloat,
    fill=TypeConverters.toString,
    fillCols=TypeConverters.toListString,
    seed=TypeConverters.toInt,
)
class _Stage(JavaParams, JavaMLReadable, JavaMLWritable):
    def setParams(self, **values: Any) -> Any:
        return self._set(**values)

    def _transfer_params_from_java(self) -> None:
        """Takes the parameters' descriptions from Java too."""
        super()._transfer_params_from_java()
        for param in self.params:
            param.doc = self._java_obj.getParam(param.name).doc()


@_with_params(
    family=TypeConverters.toString,
    settings=_pairs,
    inputCols=TypeConverters.toListString,
    types=_pairs,
    subjectCol=TypeConverters.toString,
    maxDriverRows=TypeConverters.toInt,
    trainers=TypeConverters.toInt,
)
class NeboaEstimator(JavaEstimator, _Stage):
    """Fits a density to a DataFrame's rows. explainParams() lists its keywords."""

    def __init__(self, **values: Any):
        super().__init__()
        self._java_obj = self._new_java_obj("org.neboa.spark.NeboaEstimator", self.uid)
        self._transfer_params_from_java()
        self._set(**values)

    def _create_model(self, java_model: Any) -> "NeboaModel":
        return NeboaModel._from_java(java_model)


class NeboaModel(JavaModel, _Stage):
    """A fitted density, which transforms DataFrames and draws new ones."""

    @staticmethod
    def open(path: str) -> "NeboaModel":
        """Opens a file that 'neboa fit' wrote."""
        java_class = SparkSession.active()._jvm.org.neboa.spark.NeboaModel
        return NeboaModel._from_java(java_class.open(path))

    def sample(
        self, count: int, partitions: Optional[int] = None, given: Sequence[str] = ()
    ) -> DataFrame:
        """Draws rows with the stage's seed, the same whatever the partitions.

        Every row meets the conditions that are given, such as "age>=60".
        """
        self._transfer_params_to_java()
        texts = [given] if isinstance(given, str) else list(given)
        conditions = self._new_java_array(texts, SparkSession.active()._jvm.java.lang.String)
        sizes = [count] if partitions is None else [count, partitions]
        return self._call_java("sample", *sizes, conditions)

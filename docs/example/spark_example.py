"""Fits a table, finds a bad order, fills a blank, predicts and draws new rows, all in Spark.

    spark-submit --jars neboa-spark.jar --py-files neboa-spark.jar spark_example.py FOLDER
"""
import sys

from org.neboa.spark import NeboaEstimator
from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql import SparkSession

spark = SparkSession.builder.config("spark.log.level", "WARN").getOrCreate()
orders = (
    spark.range(0, 5000, 1, 4)
    .selectExpr("if(rand(1) < 0.7, 'basic', 'team') as plan")
    .selectExpr("plan", "if(plan = 'basic', 1, 5) + int(4 * rand(2)) as seats")
    .selectExpr("*", "round(seats * 12 + 2 * randn(3), 2) as price")
)

pipeline = Pipeline(stages=[NeboaEstimator(settings={"epochs": 20}, anomalyCol="anomaly")])
pipeline.fit(orders).write().overwrite().save(sys.argv[1])
fitted = PipelineModel.load(sys.argv[1])

new = spark.createDataFrame(
    [("basic", 2, 24.5), ("team", 6, 7.25), ("team", None, 84.0)], orders.schema.simpleString()
)
fitted.transform(new).select(*new.columns, "log_density", "anomaly.*").drop("score").show()

model = fitted.stages[0].setParams(scoreCol="", anomalyCol="")
model.transform(new, {model.fill: "best"}).show()
model.transform(new.drop("plan"), {model.targetCol: "plan"}).show()
model.sample(100_000).groupBy("plan").avg("seats", "price").orderBy("plan").show()

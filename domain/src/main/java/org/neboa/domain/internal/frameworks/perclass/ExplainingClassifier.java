package org.neboa.domain.internal.frameworks.perclass;

import java.util.Arrays;
import java.util.List;
import org.neboa.api.Explainer;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * A classifier whose classes' models can explain rows. A label's surprise is measured against the
 * most probable class. The other cells' come from the row's own class or, if it has no label, from
 * the most probable one.
 */
final class ExplainingClassifier extends BayesClassifier implements Explainer {
  ExplainingClassifier(Snapshot snapshot, int labelColumn, List<Model> explainers) {
    super(snapshot, labelColumn, explainers);
  }

  @Override
  public Array surprises(Table given, Engine engine) {
    Table rows = withLabel(given);
    Table unlabelled = rows.withoutColumn(labelColumn);
    List<Scores> each = scoreClasses(rows, engine);
    int width = rows.width();
    double[] nats = new double[rows.rows() * width];
    int[] classOfRow = new int[rows.rows()];
    for (int row = 0; row < classOfRow.length; row++) {
      double[] joint = logJoint(each, row);
      int best = Vectors.argmax(joint);
      double label = rows.get(row, labelColumn);
      classOfRow[row] = Double.isNaN(label) ? best : (int) label;
      nats[row * width + labelColumn] =
          joint[best] > joint[classOfRow[row]] ? joint[best] - joint[classOfRow[row]] : 0;
    }
    for (int c : Arrays.stream(classOfRow).distinct().toArray()) {
      int[] members = RowGroups.members(classOfRow, c);
      Array own = ((Explainer) models.get(c)).surprises(unlabelled.selectRows(members), engine);
      for (int cell = 0; cell < own.shape().size(); cell++) {
        int column = cell % (width - 1);
        nats[members[cell / (width - 1)] * width + (column < labelColumn ? column : column + 1)] =
            own.get(cell);
      }
    }
    return Array.of(Shape.of(rows.rows(), width), nats);
  }
}

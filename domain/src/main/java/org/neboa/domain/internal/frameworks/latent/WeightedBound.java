package org.neboa.domain.internal.frameworks.latent;

import java.util.Optional;
import org.neboa.api.NeboaException;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Distribution;
import org.neboa.domain.Draws;
import org.neboa.domain.LatentVariables;
import org.neboa.domain.Objective;
import org.neboa.domain.internal.codecs.RealCoding;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.ShapeCheck;

/**
 * The importance-weighted bound (Burda, Grosse and Salakhutdinov 2016), over the known cells of x:
 *
 * <pre>
 * log f(x) >= E log mean_k w_k,   w_k = f(z_k) f(x | z_k) / q(z_k | x),   z_k ~ q
 * </pre>
 */
public record WeightedBound(LatentVariables model, RealCoding coding, Settings settings)
    implements Objective {
  public static final Setting<Integer> DRAWS =
      Setting.integer("draws", 1, 1000, "draws of the latent variables for each row in training");

  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    return coding.scales().isEmpty()
        ? rows.toArray(indices, type, Batches.BLANK)
        : coding
            .encode(rows.selectRows(indices), type)
            .toArray(Vectors.range(indices.length), type, RealCoding.BLANK);
  }

  @Override
  public boolean isRandom() {
    return true;
  }

  @Override
  public Tensor loss(Named<Tensor> p, Tensor rows, Draws draws) {
    return loss(p, rows, draws, Optional.empty());
  }

  @Override
  public Loss trainingLoss(Named<Tensor> p, Batch batch) {
    return new Loss(loss(p, batch.rows(), batch.draws(), Optional.of(batch.draws())), Named.none());
  }

  private Tensor loss(Named<Tensor> p, Tensor rows, Draws draws, Optional<Draws> training) {
    int k = settings.get(DRAWS);
    Distribution q = model.proposal(p, cells(rows), training);
    if (!q.hasSmoothDraws()) {
      throw new NeboaException("no gradient passes through the draws of the family's proposal");
    }
    return logWeights(p, rows, q, q.draw(draws, k)).logSumExp(0).negate().plus(Math.log(k));
  }

  /** As {@code [k,n]}, for {@code z[k,n,L]}. */
  Tensor logWeights(Named<Tensor> p, Tensor rows, Distribution q, Tensor z) {
    int k = z.extent(0);
    Shape each = Shape.of(k, rows.extent(0), rows.extent(1));
    Tensor copies = cells(rows).broadcastTo(each).reshape(k * rows.extent(0), rows.extent(1));
    Tensor ofCells =
        ShapeCheck.perCell("LatentVariables.decoder", decoder(p, z).logDensities(copies), copies);
    Tensor ofLatents = model.prior(p).logDensities(z).sum(2).minus(q.logDensities(z).sum(2));
    return ofCells.reshape(each).times(isBlank(rows).complement()).sum(2).plus(ofLatents);
  }

  /** For each of the {@code k n} vectors in z. */
  Distribution decoder(Named<Tensor> p, Tensor z) {
    return model.decoder(p, z.reshape(z.extent(0) * z.extent(1), z.extent(2)));
  }

  /** The rows as the family reads them. */
  Tensor cells(Tensor rows) {
    return coding.scales().isEmpty() ? rows : rows.times(isBlank(rows).complement());
  }

  Tensor isBlank(Tensor rows) {
    return rows.equalTo(rows.scalar(coding.scales().isEmpty() ? Batches.BLANK : RealCoding.BLANK));
  }
}

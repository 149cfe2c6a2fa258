package org.neboa.domain.internal.training;

import java.util.Optional;
import java.util.function.Supplier;
import org.neboa.api.NeboaException;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;

/**
 * Runs an epoch's steps, and stops the fit if a loss is not finite. To tell a faulty family from a
 * learning rate that is too high, it runs the failed step again from the starting weights.
 */
public record FiniteLosses(
    Session session,
    int epoch,
    double learningRate,
    Engine engine,
    Supplier<Named<Array>> startingState) {
  /**
   * The step's output named {@code loss}.
   *
   * @param rateOfZero inputs under which the step leaves the weights where they are
   */
  public Array run(Step step, Named<Array> inputs, Named<Array> rateOfZero) {
    Array loss = session.run(step, inputs).get("loss");
    if (loss.isFinite()) {
      return loss;
    }
    Optional<String> fault = faultAtTheStart(step, inputs.with(rateOfZero));
    throw new NeboaException(
        fault.isPresent()
            ? "training stopped because the loss or its gradient is not finite even at the starting weights, so no learning-rate will help: %s"
                .formatted(fault.get())
            : "training stopped in epoch %s because the loss is no longer finite; try a learning-rate below %s, or a clip-norm"
                .formatted(epoch, learningRate));
  }

  private Optional<String> faultAtTheStart(Step step, Named<Array> inputs) {
    try (Engine checking = engine.checkingNaN();
        Session replay = checking.open(startingState.get())) {
      return replay.run(step, inputs).get("loss").isFinite()
          ? Optional.empty()
          : Optional.of("the loss of some row is infinite");
    } catch (ArithmeticException firstNaN) {
      return Optional.ofNullable(firstNaN.getMessage());
    } catch (Shape.TooLargeException | HeapBudget.TooSmallException noRoomToCheck) {
      return Optional.empty();
    }
  }
}

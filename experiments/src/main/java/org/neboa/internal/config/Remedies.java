package org.neboa.internal.config;

import java.util.function.Supplier;
import org.neboa.api.BlanksException;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.tensor.Shape;

/** Turns the refusals that work may meet into messages that say what to do. */
public record Remedies(Families families, boolean checksNaN) {
  /**
   * Runs work, and adds advice if it is refused for its size or its blank cells. A NaN that the
   * engine's check found becomes a message too.
   */
  public <T> T around(Supplier<T> work) {
    try {
      return work.get();
    } catch (Shape.TooLargeException | HeapBudget.TooSmallException refusal) {
      throw new InputException(refusal.getMessage() + "; use smaller settings", refusal);
    } catch (ArithmeticException failure) {
      throw checksNaN ? new NeboaException(String.valueOf(failure.getMessage()), failure) : failure;
    } catch (BlanksException refusal) {
      String advice = Families.takingBlanks(families.all(), refusal.task());
      throw new InputException(refusal.getMessage() + ". " + advice, refusal);
    }
  }
}

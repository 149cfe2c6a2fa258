package org.neboa.api;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

/** Where a fit leaves its state, so that it can go on after being killed. */
public interface Checkpoints {
  Checkpoints NONE =
      new Checkpoints() {
        @Override
        public Named<Array> saved() {
          return Named.none();
        }

        @Override
        public void save(Named<Array> state) {}
      };

  /** What was saved before, or nothing when the fit starts afresh. */
  Named<Array> saved();

  /** Replaces the arrays of these names. An implementation may delay writing them. */
  void save(Named<Array> state);

  /** A separate namespace, for one of several fits that share these checkpoints. */
  default Checkpoints within(String name) {
    Checkpoints outer = this;
    return new Checkpoints() {
      @Override
      public Named<Array> saved() {
        return outer.saved().under(name + "/");
      }

      @Override
      public void save(Named<Array> state) {
        outer.save(state.prefixed(name + "/"));
      }
    };
  }
}

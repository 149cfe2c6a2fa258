package org.neboa.api.tensor;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.function.Supplier;

/** The most recently used sessions. One that is dropped is closed when its last user leaves. */
final class SessionCache {
  private static final class Entry {
    final Object key;
    final Session session;

    /** The running callers, and the cache itself while it lists the entry. */
    int holders = 1;

    Entry(Object key, Session session) {
      this.key = key;
      this.session = session;
    }
  }

  private final int capacity;
  private final Deque<Entry> newestFirst = new ArrayDeque<>();
  private boolean closed;

  SessionCache(int capacity) {
    this.capacity = capacity;
  }

  <T> T using(Object key, Supplier<Session> open, Function<Session, T> work) {
    Entry entry = acquire(key, open);
    try {
      return work.apply(entry.session);
    } finally {
      release(entry);
    }
  }

  synchronized void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
  }

  synchronized void close() {
    closed = true;
    newestFirst.forEach(this::release);
    newestFirst.clear();
  }

  private synchronized Entry acquire(Object key, Supplier<Session> open) {
    requireOpen();
    Entry entry =
        newestFirst.stream()
            .filter(candidate -> candidate.key == key)
            .findFirst()
            .orElseGet(() -> new Entry(key, open.get()));
    newestFirst.remove(entry);
    newestFirst.addFirst(entry);
    entry.holders++;
    if (newestFirst.size() > capacity) {
      release(newestFirst.removeLast());
    }
    return entry;
  }

  private synchronized void release(Entry entry) {
    entry.holders--;
    if (entry.holders == 0) {
      entry.session.close();
    }
  }
}

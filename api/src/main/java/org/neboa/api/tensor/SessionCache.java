package org.neboa.api.tensor;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The most recently used sessions. One that is dropped is closed when its last user leaves. */
final class SessionCache {
  private final IdentityHashMap<Object, Session> byKey = new IdentityHashMap<>();
  private final Deque<Session> newestFirst = new ArrayDeque<>();

  /** Counts each session's running callers, and the cache itself while it lists the session. */
  private final Map<Session, Integer> holders = new HashMap<>();

  private boolean closed;

  <T> T using(Object key, Supplier<Session> open, Function<Session, T> work) {
    Session session = acquire(key, open);
    try {
      return work.apply(session);
    } finally {
      release(session);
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
    byKey.clear();
  }

  private synchronized Session acquire(Object key, Supplier<Session> open) {
    requireOpen();
    Session session = byKey.computeIfAbsent(key, first -> open.get());
    holders.put(session, holders.getOrDefault(session, 1) + 1);
    newestFirst.remove(session);
    newestFirst.addFirst(session);
    if (newestFirst.size() > Engine.CACHED_MODELS) {
      byKey.values().remove(newestFirst.getLast());
      release(newestFirst.removeLast());
    }
    return session;
  }

  private synchronized void release(Session session) {
    if (holders.merge(session, -1, Integer::sum) == 0) {
      holders.remove(session);
      session.close();
    }
  }
}

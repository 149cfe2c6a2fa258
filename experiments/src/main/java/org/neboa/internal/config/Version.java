package org.neboa.internal.config;

import java.util.Objects;

/** This build's version. */
public final class Version {
  /** From the jar's manifest, so unknown when running from class files. */
  public static final String NEBOA =
      Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unknown");

  private Version() {}
}

package broken.domain.internal.families.vae;

import broken.domain.internal.frameworks.FrameworkUsesAFamily;

/** A family that should need only public types, but reaches inside. */
public record VaeUsesAnInternal(FrameworkUsesAFamily internal) {}

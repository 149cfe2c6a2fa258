package org.neboa;

import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import jakarta.inject.Singleton;
import org.neboa.api.Progress;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.datasets.internal.catalogue.Catalogue;
import org.neboa.internal.Backends;
import org.neboa.internal.Families;

/** Wires a configuration to its backend, families and catalogue. */
final class NeboaModule extends AbstractModule {
  private final Configuration configuration;
  private final Progress progress;
  private final BackendProvider backend;

  NeboaModule(Configuration configuration, Progress progress) {
    this.configuration = configuration;
    this.progress = progress;
    this.backend = Backends.choose(configuration.backend(), configuration.device());
  }

  @Override
  protected void configure() {
    bind(Configuration.class).toInstance(configuration);
    bind(Progress.class).toInstance(progress);
    bind(BackendProvider.class).toInstance(backend);
  }

  @Provides
  @Singleton
  Families families() {
    return Families.installed();
  }

  @Provides
  @Singleton
  Catalogue catalogue() {
    return Catalogue.standard(configuration.data(), configuration.cache(), progress);
  }
}

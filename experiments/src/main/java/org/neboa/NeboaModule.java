package org.neboa;

import com.google.inject.PrivateModule;
import com.google.inject.Scopes;
import com.google.inject.TypeLiteral;
import java.util.function.Supplier;
import org.neboa.api.Progress;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.api.tensor.Engine;
import org.neboa.internal.config.Backends;
import org.neboa.internal.config.Families;

/**
 * For applications that use Guice: binds one {@link Neboa}, which the application closes. Nothing
 * else is exposed.
 */
public final class NeboaModule extends PrivateModule {
  private static final Progress LOGGED_NOTES =
      new Progress() {
        @Override
        public void note(String message) {
          System.getLogger(Neboa.class.getName()).log(System.Logger.Level.INFO, message);
        }
      };

  private final Configuration configuration;
  private final Progress progress;
  private final BackendProvider backend;
  private final Families families;

  /** Sends notes to the JDK's logger. */
  public NeboaModule(Configuration configuration) {
    this(configuration, LOGGED_NOTES);
  }

  /** A bad configuration is refused here, before Guice could wrap the message in its own. */
  public NeboaModule(Configuration configuration, Progress progress) {
    this.configuration = configuration;
    this.progress = progress;
    this.backend = Backends.choose(configuration.backend(), configuration.device());
    this.families = Families.installed(configuration.plugins());
  }

  @Override
  protected void configure() {
    bind(Configuration.class).toInstance(configuration);
    bind(Progress.class).toInstance(progress);
    bind(Families.class).toInstance(families);
    bind(new TypeLiteral<Supplier<Engine>>() {}).toInstance(this::openEngine);
    bind(Neboa.class).in(Scopes.SINGLETON);
    expose(Neboa.class);
  }

  private Engine openEngine() {
    Backend opened =
        Backends.open(backend, configuration.device(), configuration.threads(), progress);
    // These hold nothing until they run a step, so only the last needs closing.
    Engine plain =
        new Engine(opened, configuration.kernels(), configuration.precision().orElse(null));
    return (configuration.checksNaN() ? plain.checkingNaN() : plain)
        .cancelledBy(progress::checkCancelled);
  }
}

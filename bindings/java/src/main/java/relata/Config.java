package relata;

import java.nio.file.Path;
import java.util.Objects;

/** How to open a model. It is immutable: start from {@link #DEFAULT}. */
public final class Config {
  /** The CPU, with a worker for each core that the process may use. */
  public static final Config DEFAULT = new Config("cpu", 0, null, null);

  private final String device;
  private final int threads;
  private final Path runtime;
  private final Path gazetteer;

  private Config(String device, int threads, Path runtime, Path gazetteer) {
    this.device = Objects.requireNonNull(device, "device");
    this.threads = threads;
    this.runtime = runtime;
    this.gazetteer = gazetteer;
  }

  /**
   * Returns a copy with this device: "cpu", "cuda[:N]", "tensorrt[:N]", "webgpu", "coreml",
   * "directml" or "auto". Only "auto" falls back to another.
   */
  public Config withDevice(String device) {
    return new Config(device, threads, runtime, gazetteer);
  }

  /** Returns a copy with this number of worker threads. */
  public Config withThreads(int threads) {
    return new Config(device, threads, runtime, gazetteer);
  }

  /**
   * Returns a copy with this shared library of ONNX Runtime. A process loads one: the first that
   * works.
   */
  public Config withRuntime(Path runtime) {
    return new Config(device, threads, runtime, gazetteer);
  }

  /** Returns a copy with this TSV or CSV table of names, types and ids. */
  public Config withGazetteer(Path gazetteer) {
    return new Config(device, threads, runtime, gazetteer);
  }

  Calls.Handle toC() {
    return new Calls.Handle(Abi.relata_config_new(), Abi::relata_config_free)
        .setUp(
            c -> {
              Calls.check(e -> Abi.relata_config_set_device(c, Calls.toC(device), e));
              Calls.check(e -> Abi.relata_config_set_threads(c, threads, e));
              if (runtime != null) {
                Calls.check(
                    e -> Abi.relata_config_set_runtime(c, Calls.toC(runtime.toString()), e));
              }
              if (gazetteer != null) {
                Calls.check(
                    e -> Abi.relata_config_set_gazetteer(c, Calls.toC(gazetteer.toString()), e));
              }
            });
  }
}

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.util.Map;
import relata.Model;

/** A host with Microsoft's own jar, of another version: Beside GRAPH host-first|relata-first. */
public final class Beside {
  private Beside() {}

  /** Prints the host's runtime and the outputs of its graph, and relata's triples. */
  public static void main(String[] arguments) throws OrtException {
    Model early = arguments[1].equals("relata-first") ? Model.defaultExtractor() : null;
    OrtEnvironment environment = OrtEnvironment.getEnvironment();
    try (OrtSession session = environment.createSession(arguments[0]);
        Model model = early != null ? early : Model.defaultExtractor();
        OrtSession.Result outputs = session.run(Map.of())) {
      int triples = model.extract("Ines was born in Porto.").triples().size();
      System.out.println(environment.getVersion() + " " + outputs.size() + " " + triples);
    }
  }
}

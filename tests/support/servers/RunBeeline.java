import java.io.ByteArrayInputStream;
import org.apache.hive.beeline.BeeLine;

/** Runs each script in a Beeline and a session of its own, since a JVM for each would be slow. Arguments: URL SCRIPT... */
public class RunBeeline {
    public static void main(String[] arguments) throws Exception {
        for (int i = 1; i < arguments.length; i++) {
            String[] flags = {"-d", "org.apache.hive.jdbc.HiveDriver", "-u", arguments[0], "-n", "user", "-p", "unchecked",
                              "--silent=true", "--isolation=TRANSACTION_NONE", "-f", arguments[i]};
            try (BeeLine beeline = new BeeLine()) {
                beeline.begin(flags, new ByteArrayInputStream(new byte[0]));
            }
        }
    }
}

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/**
 * PostgreSQL's driver, with one of the Metastore's statements mended. After compacting a table without partitions, Hive
 * 4.0.1 asks whether a parameter of no type is NULL. PostgreSQL refuses that, and the compaction would never end.
 */
public class SandboxDriver extends org.postgresql.Driver {
    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        Connection connection = super.connect(url, properties);
        InvocationHandler mend = (proxy, method, arguments) -> {
            if (method.getName().equals("prepareStatement")) {
                arguments[0] = ((String) arguments[0]).replace("(? is NULL", "(CAST(? AS text) IS NULL");
            }
            try {
                return method.invoke(connection, arguments);
            } catch (InvocationTargetException failure) {
                throw failure.getCause();
            }
        };
        Class<?>[] interfaces = {Connection.class};
        return (Connection) Proxy.newProxyInstance(getClass().getClassLoader(), interfaces, mend);
    }
}

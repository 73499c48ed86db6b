# Sourced by the scripts in Spark's image.
#include common/env.sh
SPARK_REMOTE_WORK_DIR=/opt/mr3-run/spark

SPARK_MR3_NAMESPACE=<<basics.namespace>>
SPARK_MR3_SERVICE_ACCOUNT=spark-service-account
MASTER_SERVICE_ACCOUNT=spark-master-service-account
WORKER_SERVICE_ACCOUNT=spark-worker-service-account
DOCKER_SPARK_IMG=<<docker.sparkImage>>
SPARK_DOCKER_USER=<<docker.sparkUser>>
SPARK_CONF_DIR_CONFIGMAP=sparkmr3-conf-configmap
SPARK_KEYTAB_SECRET=<<nameOf.sparkmr3-keytab-secret>>
SPARK_WORKER_SECRET=<<nameOf.sparkmr3-worker-secret>>
#if plainSecrets !sparkKeytab.name !keystore.name
CREATE_KEYTAB_SECRET=false
#end
#if plainSecrets !keystore.name
CREATE_WORKER_SECRET=false
#end

SPARK_DRIVER_PORT=9850
SPARK_UI_PORT=4040
PROXY_BASE=<<gatewayUrl>>

SPARK_METASTORE_WAREHOUSE=<<basics.warehouseDir>>
SPARK_METASTORE_HOST=<<metastoreHost>>
SPARK_METASTORE_PORT=<<metastorePort>>
HIVE_METASTORE_SECURE_MODE=<<kerberos>>
# A client logs in with its own keytab, and needs only the Metastore's principal.
HIVE_METASTORE_KERBEROS_KEYTAB=
SPARK_KERBEROS_KEYTAB=<<sparkKeytab.inHive>>
SPARK_KERBEROS_PRINCIPAL=<<sparkKeytab.principal>>
SPARK_KERBEROS_USER=<<sparkKeytab.user>>
SPARK_SSL_TRUSTSTORE=<<truststore.inHive>>
SPARK_SSL_TRUSTSTORETYPE=jks

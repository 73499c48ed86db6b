# Sourced by the scripts in Hive's image, which pass most of it to Java as system properties.
#include common/env.sh
REMOTE_WORK_DIR=/opt/mr3-run/hive
LOG_LEVEL=INFO

MR3_NAMESPACE=<<basics.namespace>>
MR3_SERVICE_ACCOUNT=hive-service-account
MASTER_SERVICE_ACCOUNT=master-service-account
WORKER_SERVICE_ACCOUNT=worker-service-account
DOCKER_HIVE_IMG=<<docker.image>>
DOCKER_HIVE_WORKER_IMG=<<docker.containerWorkerImage>>
DOCKER_USER=<<docker.user>>
CONF_DIR_CONFIGMAP=hivemr3-conf-configmap
KEYTAB_SECRET=<<nameOf.hivemr3-keytab-secret>>
WORKER_SECRET=<<nameOf.hivemr3-worker-secret>>
#if plainSecrets !serverKeytab.name !keystore.name
CREATE_KEYTAB_SECRET=false
#end
#if plainSecrets !shuffleKeystore.name !keystore.name
CREATE_WORKER_SECRET=false
#end

HIVE_WAREHOUSE_DIR=<<basics.warehouseDir>>
HIVE_DATABASE_HOST=<<metastore.databaseHost>>
HIVE_DATABASE_NAME=<<metastore.databaseName>>
HIVE_METASTORE_DB_TYPE=<<database.type>>
HIVE_METASTORE_HOST=<<metastoreHost>>
HIVE_METASTORE_PORT=<<metastorePort>>
HIVE_METASTORE_HEAPSIZE=<<metastore.heap>>
METASTORE_SECURE_MODE=<<kerberos>>
HIVE_METASTORE_KERBEROS_KEYTAB=<<internalKeytab.inHive>>

HIVE_SERVER2_HOST=$HOSTNAME
HIVE_SERVER2_PORT=9852
HIVE_SERVER2_HTTP_PORT=10001
HIVE_SERVER2_HEAPSIZE=<<hive.heap>>
HIVE_CLIENT_HEAPSIZE=1024
HIVE_SERVER2_SSL_TRUSTSTORE=<<truststore.inHive>>
HIVE_SERVER2_SSL_TRUSTSTORETYPE=jks
#if plainSecrets
HIVE_SERVER2_SSL_TRUSTSTOREPASS=$HADOOP_CREDSTORE_PASSWORD
#end
#if role=metastore !kerberos
HIVE_SERVER2_AUTHENTICATION=NONE
#else
HIVE_SERVER2_AUTHENTICATION=<<hive.authentication>>
#end
#if role=public
HIVE_SERVER2_KERBEROS_KEYTAB=<<serverKeytab.inHive>>
HIVE_SERVER2_KERBEROS_PRINCIPAL=<<serverKeytab.principal>>
#else
HIVE_SERVER2_KERBEROS_KEYTAB=<<internalKeytab.inHive>>
HIVE_SERVER2_KERBEROS_PRINCIPAL=<<internalKeytab.principal>>
#end

USER_KEYTAB=<<userKeytab.inHive>>
USER_PRINCIPAL=<<userKeytab.principal>>
KEYTAB_MOUNT_FILE=<<userKeytab.name>>
TOKEN_RENEWAL_HIVE_ENABLED=false
#if userKeytab.name
TOKEN_RENEWAL_HDFS_ENABLED=true
#else
TOKEN_RENEWAL_HDFS_ENABLED=false
#end

HIVE_MR3_JVM_OPTION="-XX:+UseG1GC -XX:+UseNUMA -Djava.net.preferIPv4Stack=true \
--add-opens java.base/java.lang=ALL-UNNAMED --add-opens java.base/java.net=ALL-UNNAMED \
--add-opens java.base/java.util=ALL-UNNAMED --add-opens java.base/java.time=ALL-UNNAMED \
--add-opens java.base/java.io=ALL-UNNAMED --add-opens java.base/java.util.concurrent=ALL-UNNAMED \
--add-opens java.base/java.util.concurrent.atomic=ALL-UNNAMED --add-opens java.base/java.util.regex=ALL-UNNAMED \
--add-opens java.base/java.util.zip=ALL-UNNAMED --add-opens java.base/java.util.stream=ALL-UNNAMED \
--add-opens java.base/java.util.jar=ALL-UNNAMED --add-opens java.base/java.util.function=ALL-UNNAMED \
--add-opens java.logging/java.util.logging=ALL-UNNAMED --add-opens java.base/java.nio=ALL-UNNAMED \
--add-opens java.base/java.lang.reflect=ALL-UNNAMED --add-opens=java.base/java.lang.ref=ALL-UNNAMED \
--add-opens=java.base/java.nio.charset=ALL-UNNAMED --add-opens=java.base/java.text=ALL-UNNAMED \
--add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED"
#if basics.mr3Version=2.4
HIVE_MR3_JVM_OPTION="$HIVE_MR3_JVM_OPTION --add-opens java.base/sun.util.calendar=ALL-UNNAMED"
#end

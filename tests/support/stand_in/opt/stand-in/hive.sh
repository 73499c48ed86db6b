#!/bin/bash
# Sourced by Hive's entry scripts: reads the mounted files, and defines run_java.
# shellcheck disable=SC1091,SC2154
base=/opt/mr3-run
source $base/env.sh
[ ! -f $base/env-secret.sh ] || source $base/env-secret.sh
# shellcheck disable=SC2046
trap 'kill $(jobs -p); wait; exit' TERM

# The server reads a copy of the mounted settings, in which those of tez.conf come last and so win.
run=$base/hive/run-result
rm -rf $run/conf
mkdir -p $run/conf
cp -L $base/conf/* $run/conf
cd $run || exit
properties=$(sed -n 's|^\([a-z][^=]*\)=\(.*\)|<property><name>\1</name><value>\2</value></property>|p' \
    $base/stand-in/tez.conf | tr -d '\n')
sed -i "s|</configuration>|$properties&|" conf/*-site.xml

read -ra options <<<"$HIVE_MR3_JVM_OPTION"
options+=(
    --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
    -XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote
    -cp "conf:/opt/apache-hive/classes:$(printf '%s:' /opt/apache-hive/lib/*)$base/lib/*:$base/host-lib/*"
    -Dlog4j.configurationFile=conf/hive-log4j2.properties
    -Djava.security.auth.login.config="$base/conf/jgss.conf"
    -Djava.security.krb5.conf="$base/conf/krb5.conf"
    -Djavax.security.auth.useSubjectCredsOnly=false
)
# These are the placeholders that hive-site.xml may use.
for pair in warehouse.dir=HIVE_WAREHOUSE_DIR metastore.host=HIVE_METASTORE_HOST metastore.port=HIVE_METASTORE_PORT \
    metastore.secure.mode=METASTORE_SECURE_MODE metastore.keytab.file=HIVE_METASTORE_KERBEROS_KEYTAB \
    metastore.principal=HIVE_METASTORE_KERBEROS_PRINCIPAL server2.host=HIVE_SERVER2_HOST \
    server2.port=HIVE_SERVER2_PORT server2.http.port=HIVE_SERVER2_HTTP_PORT \
    server2.authentication.mode=HIVE_SERVER2_AUTHENTICATION server2.keytab.file=HIVE_SERVER2_KERBEROS_KEYTAB \
    server2.principal=HIVE_SERVER2_KERBEROS_PRINCIPAL; do
    variable=${pair#*=}
    options+=("-Dhive.${pair%=*}=${!variable}")
done
if [ -f "$HIVE_SERVER2_SSL_TRUSTSTORE" ]; then
    options+=(
        -Djavax.net.ssl.trustStore="$HIVE_SERVER2_SSL_TRUSTSTORE"
        -Djavax.net.ssl.trustStoreType="$HIVE_SERVER2_SSL_TRUSTSTORETYPE"
        -Djavax.net.ssl.trustStorePassword="$HIVE_SERVER2_SSL_TRUSTSTOREPASS"
    )
fi

# Usage: run_java HEAP_MB CLASS ARGUMENT...
# It succeeds even when Java fails, since MR3's scripts do: a server that cannot start leaves its Pod "Completed".
run_java() {
    java "${options[@]}" "-Xmx$1m" "${@:2}" &
    wait $! || true
}

SOLR_JAVA_HOME=$JAVA_HOME
SOLR_JAVA_MEM=-Xmx<<solr.heap>>m
GC_LOG_OPTS=-verbose:gc
ENABLE_REMOTE_JMX_OPTS=false
SOLR_OPTS="$SOLR_OPTS -Dlog4j2.formatMsgNoLookups=true"

SOLR_HOME=/opt/mr3-run/ranger/solr/ranger_audit_server
SOLR_DATA_HOME=/opt/mr3-run/ranger/work-dir/ranger/solr/ranger_audits/data
SOLR_LOGS_DIR=/opt/mr3-run/ranger/work-dir/log/solr/ranger_audits
LOG4J_PROPS=$SOLR_HOME/resources/log4j2.xml
SOLR_PORT=6083
SOLR_SSL_ENABLED=false

#if kerberos
SOLR_AUTH_TYPE=kerberos
SOLR_AUTHENTICATION_OPTS=-Djava.security.auth.login.config=/opt/mr3-run/ranger/conf/solr-jgss.conf
SOLR_AUTHENTICATION_OPTS+=" "-Djava.security.krb5.conf=/opt/mr3-run/ranger/conf/krb5.conf
SOLR_AUTHENTICATION_OPTS+=" "-Dsolr.kerberos.cookie.domain=ranger.<<domain>>
SOLR_AUTHENTICATION_OPTS+=" "-Dsolr.kerberos.principal=<<spnegoKeytab.principal>>
SOLR_AUTHENTICATION_OPTS+=" "-Dsolr.kerberos.keytab=<<spnegoKeytab.inRanger>>
#end
#if !kerberos !plainSecrets
SOLR_AUTH_TYPE=basic
SOLR_AUTHENTICATION_OPTS=-Dbasicauth=solr:<<generated.solrPassword>>
#end

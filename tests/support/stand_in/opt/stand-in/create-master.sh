#!/bin/bash
# Sourced by HiveServer2's script. Makes a DAGAppMaster's Deployment and Service as MR3 does: with the Pod's own
# account, under MR3's names and labels, and with the mounts that env.sh names. The Pod is a placeholder.
# shellcheck disable=SC2154
account=/var/run/secrets/kubernetes.io/serviceaccount
master=$MR3_APPLICATION_ID_TIMESTAMP-0
labels="{hivemr3_app: mr3-master, hivemr3_aux: prometheus, mr3-pod-role: master-role}"

# Usage: create GROUP KIND <YAML
create() {
    local status
    status=$(curl -sS -o /tmp/answer -w '%{http_code}' --cacert $account/ca.crt --data-binary @- \
        --retry 10 --retry-all-errors --retry-delay 1 \
        -H "Authorization: Bearer $(cat $account/token)" -H 'Content-Type: application/yaml' \
        "https://$KUBERNETES_SERVICE_HOST:$KUBERNETES_SERVICE_PORT/$1/namespaces/$MR3_NAMESPACE/$2")
    # 409 says that another HiveServer2 has made it.
    [[ $status = 201 || $status = 409 ]] || { cat /tmp/answer; exit 1; }
}

create apis/apps/v1 deployments <<END
apiVersion: apps/v1
kind: Deployment
metadata: {name: mr3master-$master}
spec:
  selector: {matchLabels: $labels}
  template:
    metadata: {labels: $labels}
    spec:
      serviceAccountName: $MASTER_SERVICE_ACCOUNT
      containers:
        - name: mr3-master
          image: "$DOCKER_HIVE_IMG"
          command: [/opt/mr3-run/stand-in/placeholder, DAGAppMaster, "9890", "19003"]
          volumeMounts: [{name: conf, mountPath: $CONF_DIR_MOUNT_DIR}]
      volumes: [{name: conf, configMap: {name: $CONF_DIR_CONFIGMAP}}]
END
create api/v1 services <<END
apiVersion: v1
kind: Service
metadata: {name: service-master-$master}
spec: {selector: $labels, ports: [{port: 9890}]}
END

apiVersion: batch/v1
kind: Job
metadata:
  name: <<name>>-<<step>>
  namespace: <<basics.namespace>>
  labels: {mr3ctl-gen: <<name>>}
spec:
  #if step=write
  completionMode: Indexed
  completions: <<completions>>
  parallelism: <<parallelism>>
  backoffLimit: <<retries>>
  #else
  backoffLimit: 0
  #end
  # An eviction is not the Pod's fault. Status 2 means bad usage, which another try would not repair.
  podFailurePolicy:
    rules:
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
      - {action: FailJob, onExitCodes: {operator: In, values: [2]}}
  ttlSecondsAfterFinished: 604800
  template:
    metadata:
      labels: {mr3ctl-gen: <<name>>}
    spec:
      +: <<placement>>
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      #if asWorker
      serviceAccountName: worker-service-account
      #end
      securityContext: {seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: mr3ctl
          image: <<image>>
          imagePullPolicy: <<docker.imagePullPolicy>>
          command: [mr3ctl]
          args: <<arguments>>
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            runAsUser: <<docker.userId>>
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: <<threads>>, memory: <<memory>>Mi}
          env:
            - {name: HADOOP_USER_NAME, value: <<docker.user>>}
            # A network that enforces policies may refuse a new Pod's connections, until it has learnt of the Pod.
            - {name: MR3CTL_METASTORE_WAIT, value: 30s}
            #if kerberos
            - {name: KRB5_CONFIG, value: /opt/mr3-run/conf/krb5.conf}
            #end
            #if login
            - {name: MR3CTL_CONFIG, value: <<files>>/login.json}
            #end
            #each variables
            - {name: <<item.key>>, valueFrom: {secretKeyRef: {name: <<name>>, key: <<item.key>>}}}
            #end
          volumeMounts:
            - {name: files, mountPath: <<files>>, readOnly: true}
            #if kerberos
            - {name: conf, mountPath: /opt/mr3-run/conf, readOnly: true}
            #end
            #if onVolume
            - {name: work-dir, mountPath: /opt/mr3-run/work-dir}
            #end
      volumes:
        - {name: files, secret: {secretName: <<name>>}}
        #if kerberos
        - {name: conf, configMap: {name: hivemr3-conf-configmap, items: [{key: krb5.conf, path: krb5.conf}]}}
        #end
        #if onVolume
        - {name: work-dir, persistentVolumeClaim: {claimName: workdir-pvc}}
        #end

# Every Job that mr3ctl starts. pod.h describes the roles.
apiVersion: batch/v1
kind: Job
metadata:
  name: <<name>>
  namespace: <<basics.namespace>>
  labels: <<labels>>
spec:
  #if completions
  completionMode: Indexed
  completions: <<completions>>
  parallelism: <<parallelism>>
  #end
  backoffLimit: <<retries>>
  podFailurePolicy:
    rules:
      # An eviction is not the Pod's fault.
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
      #if role=run
      # A run that exits by itself has given its verdict. One that was killed is resumed.
      - {action: FailJob, onExitCodes: {operator: In, values: [1, 2, 3]}}
      #else
      # Status 2 means bad usage, which another try would not repair.
      - {action: FailJob, onExitCodes: {operator: In, values: [2]}}
      #end
  #if role=reader
  activeDeadlineSeconds: 3600
  ttlSecondsAfterFinished: 0
  #else
  ttlSecondsAfterFinished: 604800
  #end
  template:
    metadata:
      labels: <<labels>>
      #if role=run
      annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'}
      #end
    spec:
      +: <<placement>>
      #if role=run
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector: {matchLabels: {hivemr3_app: hiveserver2}}
      # Time to cancel the statements in flight, and to store the results.
      terminationGracePeriodSeconds: 120
      #end
      #if role=reader
      terminationGracePeriodSeconds: 1
      #end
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
          #if role=reader
          command: [sleep, '3600']
          #else
          command: [mr3ctl]
          args: <<arguments>>
          #end
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            runAsUser: <<docker.userId>>
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: <<cpu>>, memory: <<memory>>Mi}
          env:
            - {name: HADOOP_USER_NAME, value: <<docker.user>>}
            #if role=data
            # A network that enforces policies may refuse a new Pod's connections, until it has learnt of the Pod.
            - {name: MR3CTL_METASTORE_WAIT, value: 30s}
            #end
            #if role=run
            - {name: JOB_NAME, valueFrom: {fieldRef: {fieldPath: "metadata.labels['job-name']"}}}
            - {name: JOB_UID, valueFrom: {fieldRef: {fieldPath: "metadata.labels['controller-uid']"}}}
            #end
            #if kerberos
            - {name: KRB5_CONFIG, value: /opt/mr3-run/conf/krb5.conf}
            #end
            #if configFile
            - {name: MR3CTL_CONFIG, value: <<files>>/<<configFile>>}
            #end
            #each variables
            - {name: <<item.key>>, valueFrom: {secretKeyRef: {name: <<secret>>, key: <<item.key>>}}}
            #end
            #each references
            - {name: <<item.key>>, valueFrom: {secretKeyRef: <<item.value>>}}
            #end
          volumeMounts:
            - {name: files, mountPath: <<files>>, readOnly: true}
            #if role=run
            - {name: scratch, mountPath: <<scratch>>}
            #end
            #if kerberos
            - {name: conf, mountPath: /opt/mr3-run/conf, readOnly: true}
            #end
            #if onVolume
            - {name: work-dir, mountPath: /opt/mr3-run/work-dir}
            #end
      volumes:
        - {name: files, secret: {secretName: <<secret>>}}
        #if role=run
        - {name: scratch, emptyDir: {}}
        #end
        #if kerberos
        - {name: conf, configMap: {name: hivemr3-conf-configmap, items: [{key: krb5.conf, path: krb5.conf}]}}
        #end
        #if onVolume
        - {name: work-dir, persistentVolumeClaim: {claimName: workdir-pvc}}
        #end

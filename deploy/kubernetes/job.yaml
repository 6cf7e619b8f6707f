# Runs SampleSort as one world of 4 ranks: 2 pods with 2 ranks each. Name your image below, then start it with a random secret:
#
#     sed "s/CHANGE-ME/$(openssl rand -hex 32)/" job.yaml | kubectl create -f -
#
# `kubectl delete -f job.yaml` removes the Job, its Service and its Secret.
apiVersion: v1
kind: Secret
metadata:
  name: mpj
stringData:
  # mpjrun refuses this placeholder, since a secret needs at least 16 characters.
  secret: CHANGE-ME
---
# Gives pod 0 the name mpj-0.mpj: the Job's name, the pod's index and the Service's name.
# A NetworkPolicy must allow all TCP ports between the pods, since the ranks listen on ephemeral ones.
apiVersion: v1
kind: Service
metadata:
  name: mpj
spec:
  clusterIP: None
  # The name must resolve before the pod is ready.
  publishNotReadyAddresses: true
  selector:
    job-name: mpj
---
apiVersion: batch/v1
kind: Job
metadata:
  name: mpj
spec:
  # Each pod gets its node's number in JOB_COMPLETION_INDEX.
  completionMode: Indexed
  # Both must equal --nodes.
  completions: 2
  parallelism: 2
  # A failed rank ends the whole world, so no pod is restarted or replaced.
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      # The Service's name.
      subdomain: mpj
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        # The group that may read the secret.
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: mpj
          # Built from the Dockerfile beside this file, and pushed to your registry.
          image: registry.example/mpj
          command:
            - /opt/mpj/bin/mpjrun
            - --nodes
            - "2"
            - --rendezvous
            - mpj-0.mpj:7400
            - --secret-file
            - /etc/mpj/secret
            - -np
            - "2"
            - org.mpj.examples.SampleSort
          # The pod's ranks divide these CPUs, and their heaps divide 75% of this memory. The requests default to the limits.
          resources:
            limits:
              cpu: "2"
              memory: 2Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          volumeMounts:
            - name: secret
              mountPath: /etc/mpj
              readOnly: true
            - name: shm
              mountPath: /dev/shm
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: secret
          secret:
            secretName: mpj
            defaultMode: 0440
        # The ranks of a pod talk through files here. What they use counts against the memory limit.
        - name: shm
          emptyDir:
            medium: Memory
            sizeLimit: 256Mi
        - name: tmp
          emptyDir: {}

# One coordinator with embedded etcd on a volume, and workers that scale. Kubernetes restarts a lost coordinator, and
# jobs carry on from the volume. Push the Dockerfile's image where the cluster can pull it, name it below, then:
#
#   kubectl apply -f graphex.yaml
#   kubectl rollout status statefulset/graphex-coordinator
#   kubectl exec graphex-coordinator-0 -- cat /data/cluster/worker-token |
#     kubectl create secret generic graphex-worker --from-file=worker-token=/dev/stdin
#   export GRAPHEX_TOKEN=$(kubectl exec graphex-coordinator-0 -- cat /data/cluster/token)
#   kubectl port-forward service/graphex 7420 &
#   graphex workers --coordinator localhost:7420
apiVersion: v1
kind: Service
metadata:
  name: graphex
spec:
  clusterIP: None
  selector: {app: graphex-coordinator}
  ports:
    - {name: grpc, port: 7420}
    - {name: metrics, port: 7490}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: graphex-coordinator
spec:
  serviceName: graphex
  replicas: 1 # More need --etcd, and a volume that they share.
  selector:
    matchLabels: {app: graphex-coordinator}
  template:
    metadata:
      labels: {app: graphex-coordinator}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: coordinator
          image: graphex:latest
          imagePullPolicy: IfNotPresent
          args: [coordinator, "--listen=:7420", --data=/data/cluster, "--metrics=:7490", --log-json]
          securityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          resources:
            requests: {cpu: "1", memory: 1Gi}
          # The kubelet's own gRPC probe does not speak TLS.
          readinessProbe:
            exec:
              command: [graphex, health, "--coordinator=localhost:7420", --token-file=/data/cluster/worker-token]
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: graphex-worker
spec:
  replicas: 4
  selector:
    matchLabels: {app: graphex-worker}
  template:
    metadata:
      labels: {app: graphex-worker}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true}
      containers:
        - name: worker
          image: graphex:latest
          imagePullPolicy: IfNotPresent
          args: [worker, "--coordinator=graphex:7420", --token-file=/invitation/worker-token, --wait=10m, --log-json]
          securityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          # A worker takes its threads and memory from the limits.
          resources:
            limits: {cpu: "4", memory: 8Gi}
          volumeMounts:
            - {name: invitation, mountPath: /invitation, readOnly: true}
      volumes:
        - name: invitation
          secret: {secretName: graphex-worker}

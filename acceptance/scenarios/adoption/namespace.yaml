# What a team might have made with kubectl. GROUP stands for an API group of the test's own.
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels: {app: web}
  annotations:
    example.com/note: 'costs ${price} and "%{ if x }"'
data:
  first: Terraform's own generator fails on a map that starts with the next key
  for: keyword
  'null': ''
  script.sh: "echo \"${HOME}\" $${x} $$${y} %{z} %%{w} $%{v} \\n \\\r\n\ttab \e[0m \u2028 é 😀\nEOT\n"
binaryData: {blob: //79}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: 1.a-b}
data: {k: v}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: 1-a.b}
data: {k: v}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {password: correct-horse-battery}
data: {key: //79/Pv6+fj3}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      serviceAccountName: web
      automountServiceAccountToken: false
      securityContext: {runAsUser: 0}
      containers:
        - name: web
          image: nginx:1.27
          args: ['${PORT}', '']
          ports: [{containerPort: 80, name: http}]
          env:
            - {name: EMPTY, value: ''}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: login, key: password}}}
          resources: {requests: {cpu: 100m}}
          readinessProbe: {httpGet: {path: /, port: http}}
          securityContext: {allowPrivilegeEscalation: false}
          volumeMounts: [{name: scratch, mountPath: /tmp}]
      volumes:
        - {name: scratch, emptyDir: {}}
        - {name: settings, configMap: {name: settings}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers: [{name: db, image: 'postgres:17'}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: http}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1}
spec:
  defaultBackend: {service: {name: web, port: {number: 80}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: same-namespace}
spec:
  podSelector: {}
  ingress: [{from: [{podSelector: {}}]}]
  egress: [{}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: 0 0 29 2 *
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: report, image: busybox}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: busybox}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads}
spec:
  storageClassName: standard
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: 'reads:${all}'}
rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: web}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: 'reads:${all}'}
subjects: [{kind: ServiceAccount, name: web}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 3
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  maxUnavailable: 0
  selector:
    matchLabels: {app: web}
---
apiVersion: GROUP/v1
kind: Queue
metadata: {name: orders}
spec:
  size: 3
  ratio: 0.5
  routes: [{match: '${topic}', '%{key}': true}]

# Three browsers, each in a pod, which one cdpmux serves as a single browser at ws://cdpmux:9222. First make the tokens:
#   kubectl create secret generic cdpmux --from-literal=browsers=$(openssl rand -hex 24) --from-literal=clients=$(openssl rand -hex 24)
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: browser
spec:
  serviceName: browsers
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: browser}
  template:
    metadata:
      labels: {app: browser}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        # Chromium's own port has no token and listens on loopback only, so a cdpmux stands before each browser.
        - name: browser
          image: cdpmux:chromium # Name your registry here.
          env:
            - {name: CDPMUX_LISTEN, value: "ws://0.0.0.0:9222"}
            - {name: CDPMUX_ALLOW_REMOTE, value: "true"}
            - {name: CDPMUX_TOKEN_FILE, value: /etc/cdpmux/token}
            - {name: CHROME_EXTRA_ARGS, value: --no-sandbox}
          readinessProbe:
            exec: {command: [healthcheck]}
            timeoutSeconds: 4
          livenessProbe:
            exec: {command: [healthcheck, /healthz]}
            initialDelaySeconds: 30
            timeoutSeconds: 4
          resources:
            requests: {cpu: "1", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: token, mountPath: /etc/cdpmux, readOnly: true}
      volumes:
        - name: token
          secret:
            secretName: cdpmux
            items: [{key: browsers, path: token}]
---
# Headless, which gives each browser a name of its own.
apiVersion: v1
kind: Service
metadata:
  name: browsers
spec:
  clusterIP: None
  selector: {app: browser}
  ports: [{port: 9222}]
---
# Only the front reaches the browsers, so that no client gets around its rules.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: browsers
spec:
  podSelector:
    matchLabels: {app: browser}
  ingress:
    - from: [{podSelector: {matchLabels: {app: cdpmux}}}]
      ports: [{port: 9222}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cdpmux
spec:
  # Never two at once: they would not agree on who owns a tab.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: cdpmux}
  template:
    metadata:
      labels: {app: cdpmux}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: cdpmux
          image: cdpmux:latest # Name your registry here.
          env:
            - name: TOKEN
              valueFrom:
                secretKeyRef: {name: cdpmux, key: browsers}
            - name: CDPMUX_UPSTREAM
              value: >-
                browser-0=ws://browser-0.browsers:9222/devtools/browser?token=$(TOKEN)
                browser-1=ws://browser-1.browsers:9222/devtools/browser?token=$(TOKEN)
                browser-2=ws://browser-2.browsers:9222/devtools/browser?token=$(TOKEN)
            - {name: CDPMUX_LISTEN, value: "ws://0.0.0.0:9222"}
            - {name: CDPMUX_ALLOW_REMOTE, value: "true"}
            - {name: CDPMUX_ALLOW_HOST, value: cdpmux}
            - {name: CDPMUX_TOKEN_FILE, value: /etc/cdpmux/token}
            - {name: CDPMUX_SCOPE, value: connection}
            - {name: CDPMUX_PLACEMENT, value: least-tabs}
          readinessProbe:
            exec: {command: [healthcheck]}
            timeoutSeconds: 4
          livenessProbe:
            exec: {command: [healthcheck, /healthz]}
            initialDelaySeconds: 30
            timeoutSeconds: 4
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: token, mountPath: /etc/cdpmux, readOnly: true}
      volumes:
        - name: token
          secret:
            secretName: cdpmux
            items: [{key: clients, path: token}]
---
apiVersion: v1
kind: Service
metadata:
  name: cdpmux
spec:
  selector: {app: cdpmux}
  ports: [{port: 9222}]

apiVersion: v1
kind: Service
metadata: {{- include "whyhere.metadata" . | nindent 2 }}
spec:
  selector: {{- include "whyhere.selector" . | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }

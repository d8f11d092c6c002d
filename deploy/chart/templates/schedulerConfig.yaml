{{- with .Values.pods.schedulerConfig }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "whyhere.metadata" $ | nindent 2 }}
data:
  config.yaml: {{ toYaml . | quote }}
{{- end }}

apiVersion: v1
kind: ServiceAccount
metadata: {{- include "whyhere.metadata" . | nindent 2 }}

{{- $rules := include "whyhere.rules" . | fromYaml }}
{{- $account := include "whyhere.account" . | fromYamlArray }}
{{- $needs := dict "schedulers" true "pods" .Values.pods.enabled "reviews" (eq .Values.auth "kubernetes") "controller" .Values.controller.enabled }}
{{- range $part, $needed := $needs }}
{{- if $needed }}
{{- include "whyhere.grant" (dict "root" $ "suffix" $part "rules" (get $rules $part) "subjects" $account) }}
{{- end }}
{{- end }}

{{- if .Values.logs.selector }}
{{- $namespace := required "logs.namespace is needed, so that no other namespace's logs can be read" .Values.logs.namespace }}
{{- include "whyhere.grant" (dict "root" $ "suffix" "logs" "rules" $rules.logs "subjects" $account "namespace" $namespace) }}
{{- end }}

{{- range $part, $subjects := .Values.access }}
{{- if $subjects }}
{{- include "whyhere.grant" (dict "root" $ "suffix" $part "rules" (get $rules $part) "subjects" $subjects) }}
{{- end }}
{{- end }}

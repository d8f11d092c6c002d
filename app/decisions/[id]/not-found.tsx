export { MissingDecision as default } from '@/components/decision/MissingDecision';

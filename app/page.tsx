export { ListPage as default } from '@/components/list/ListPage';

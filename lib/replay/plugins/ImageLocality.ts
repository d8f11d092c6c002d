import { percent, type Plugin } from '../plugin';

const MIB = 2 ** 20;
const LEAST_BYTES = 23 * MIB;
const MOST_BYTES_A_CONTAINER = 1000 * MIB;

/** Nothing else is expanded, so `nginx:1.27` misses a node's `docker.io/library/nginx:1.27`. */
function withTag(image: string): string {
  return image.lastIndexOf(':') <= image.lastIndexOf('/') ? `${image}:latest` : image;
}

export const ImageLocality: Plugin = {
  name: 'ImageLocality',
  scorer: {
    description: "Favours nodes that already hold the Pod's images, the more so for large and widespread ones.",
    weight: 1,
    score({ pod, hosts }, feasible) {
      const images = pod.images.map(withTag).map((name) => ({
        name,
        spread: hosts.reduce((holders, { node }) => holders + Number(node.images.has(name)), 0) / hosts.length,
      }));
      const most = MOST_BYTES_A_CONTAINER * Math.max(images.length, 1);
      return feasible.map(({ node }) => {
        const bytes = images.reduce(
          (sum, { name, spread }) => sum + Math.trunc((node.images.get(name) ?? 0) * spread),
          0,
        );
        return percent(Math.min(Math.max(bytes, LEAST_BYTES), most) - LEAST_BYTES, most - LEAST_BYTES);
      });
    },
  },
};

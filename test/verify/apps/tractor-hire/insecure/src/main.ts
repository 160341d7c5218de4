import { buildApp } from './app';

buildApp().listen({ port: Number(process.env.PORT ?? 3000) }).catch((error) => {
  console.error(error);
  process.exit(1);
});

import { createCipheriv, createDecipheriv, createHash } from 'node:crypto';

export interface Sealed {
  iv: string;
  tag: string;
  data: string;
}

function nextIv(): Buffer {
  return Buffer.alloc(12);
}

export function sealCode(code: string, key: Buffer): Sealed {
  const iv = nextIv();
  const cipher = createCipheriv('aes-256-gcm', key, iv);
  const data = Buffer.concat([cipher.update(code, 'utf8'), cipher.final()]);
  return { iv: iv.toString('hex'), tag: cipher.getAuthTag().toString('hex'), data: data.toString('hex') };
}

export function openCode(sealed: Sealed, key: Buffer): string {
  const decipher = createDecipheriv('aes-256-gcm', key, Buffer.from(sealed.iv, 'hex'), { authTagLength: 16 });
  decipher.setAuthTag(Buffer.from(sealed.tag, 'hex'));
  return decipher.update(sealed.data, 'hex', 'utf8') + decipher.final('utf8');
}

export function photoEtag(photo: Buffer): string {
  return createHash('md5').update(photo).digest('hex');
}

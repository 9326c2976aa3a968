const SIDE_PX = 256;

/** The middle of a picture as a small PNG, in base64. Drawing it anew also drops a photo's place and date. */
export async function squarePicture(file: File): Promise<string> {
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} cannot be read as a picture. Choose a PNG, JPEG, GIF or WebP file.`);
  });
  const { width, height } = picture;
  const side = Math.min(width, height);
  const canvas = Object.assign(document.createElement('canvas'), { width: SIDE_PX, height: SIDE_PX });
  const paint = canvas.getContext('2d') as CanvasRenderingContext2D;
  paint.imageSmoothingQuality = 'high';
  paint.drawImage(picture, (width - side) / 2, (height - side) / 2, side, side, 0, 0, SIDE_PX, SIDE_PX);
  picture.close();
  return canvas.toDataURL('image/png').replace(/^.*?,/, '');
}

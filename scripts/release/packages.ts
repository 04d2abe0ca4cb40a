// The zips that `make dist` and `make release` write.
import {filesIn, zipFiles, type Platform} from '../../cli/install/portable.ts';
import {withScratch} from '../../cli/programs.ts';
import {causeOf, note} from '../../cli/report.ts';
import type {Package} from './archive.ts';
import {buildPortablePackage} from './command.ts';
import {PARTS} from './pins.ts';
import {wholePackage} from './whole.ts';

export const smallPackage = () =>
  withScratch(async ({directory}) => {
    await buildPortablePackage(directory);
    return filesIn(directory);
  });

/** The platforms that are not among `whole` get the small package. */
export async function buildPackages(platforms: readonly Platform[], whole: readonly Platform[]): Promise<Package[]> {
  const small = await smallPackage();
  const options = {downloadBaseUrl: process.env.DOWNLOADS, onProgress: note};
  const packages: Package[] = [];
  for (const platform of platforms) {
    const isWhole = whole.includes(platform);
    note(`${platform}: ${isWhole ? 'the whole package' : 'the small package, which needs Node'}`);
    try {
      packages.push({
        platform,
        isWhole,
        zip: zipFiles(isWhole ? await wholePackage(small, PARTS[platform], options) : small),
      });
    } catch (cause) {
      const advice = `Nothing was written. DOWNLOADS can name a mirror of the makers' sites, and WHOLE can leave ${platform} out.`;
      throw new Error(`${causeOf(cause)}\n${advice}`, {cause});
    }
  }
  return packages;
}

import test from 'ava';
import project from '../../package.json' with {type: 'json'};
import cdktf from './cdktf/package.json' with {type: 'json'};

test("CDKTF's toolchain has the versions that the source is checked against", (t) => {
  t.like(project.devDependencies, cdktf.dependencies);
});

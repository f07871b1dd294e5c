import kernel from 'veilsig/wasm/bls12-381.wasm';
import { flow } from './flow.js';
import { pooled } from './pooled.js';

export default {
  async test() {
    console.log(
      JSON.stringify([await flow({ modules: [kernel] }), await flow(), await pooled().catch(({ code }) => code)]),
    );
  },
};

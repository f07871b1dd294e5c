export default { optimizeDeps: { exclude: ['veilsig'] } };

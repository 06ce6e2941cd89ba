package kernel

// constants holds the numbers that the portable and assembly kernels share. The generator knows its field offsets.
type constants struct {
	exp2Terms    [6]float32 // 2^x for |x| <= 1/2, highest power first; off by under 1e-7
	geluTerms    [6]float32 // log2 of the normal distribution function below zero; GELU is off by under 1e-6
	roundingBias float32    // adding it leaves a float's nearest integer in its low bits
	geluFloor    float32    // the tail beyond this is too small to count
	softmaxFloor float32    // keeps shares clear of subnormal numbers, which are slow
	one          float32
	signs        [4][Panel]float32 // the Hadamard stages within a register
}

var table = constants{
	exp2Terms:    [6]float32{0.00132764872, 0.00967554669, 0.0555071328, 0.240221196, 0.693146967, 1.00000007},
	geluTerms:    [6]float32{0.00047883097, 0.00712682081, 0.0519444105, -0.45984881, 1.15086371, -1.00002448},
	roundingBias: 3 << 22,
	geluFloor:    -6,
	softmaxFloor: -50,
	one:          1,
	signs: [4][Panel]float32{
		{1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1},
		{1, 1, -1, -1, 1, 1, -1, -1, 1, 1, -1, -1, 1, 1, -1, -1},
		{1, 1, 1, 1, -1, -1, -1, -1, 1, 1, 1, 1, -1, -1, -1, -1},
		{1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1, -1},
	},
}

package kernel

import "golang.org/x/sys/cpu"

func accelerated() []Set {
	x86 := &cpu.X86
	if !x86.HasAVX2 || !x86.HasFMA {
		return nil
	}
	var sets []Set
	if x86.HasAVX512F && x86.HasAVX512BW && x86.HasAVX512DQ && x86.HasAVX512VL && x86.HasAVX512VNNI {
		sets = append(sets, &assembly{"avx512vnni", avx512Floats(), avx512vnniBytes()})
	}
	if x86.HasAVXVNNI {
		sets = append(sets, &assembly{"avxvnni", avx2Floats(), avxvnniBytes()})
	}
	return append(sets, &assembly{"avx2", avx2Floats(), avx2Bytes()})
}

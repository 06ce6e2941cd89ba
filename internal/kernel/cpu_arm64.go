package kernel

import "golang.org/x/sys/cpu"

func accelerated() []Set {
	var sets []Set
	if cpu.ARM64.HasASIMDDP {
		sets = append(sets, &assembly{"neondot", neonFloats(), neondotBytes()})
	}
	return append(sets, &assembly{"neon", neonFloats(), neonBytes()})
}

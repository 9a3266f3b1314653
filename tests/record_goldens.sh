#!/bin/sh
# Records the goldens that are missing from tests/goldens: record_goldens.sh build/gridstep
# One that is there already is never recorded again, since its use is to outlast changes.
set -eu
gridstep=$1
folder=$(dirname "$0")/goldens

# golden NAME STEPS OPTIONS...
golden() {
    file=$folder/$1.snap
    steps=$2
    shift 2
    mkdir -p "$(dirname "$file")"
    [ -e "$file" ] || "$gridstep" record "$@" --steps "$steps" --every "$steps" -o "$file"
}

for name in acorn brain-ship bug diehard glider gosper-gun lwss pulsar r-pentomino replicator \
    wireworld-diodes; do
    golden "examples/$name" 150 "$name"
done

# Most sizes are those of test_builtin_models.py, so the two share their kernels.
for name in cahn-hilliard dendrite fitzhugh-nagumo gray-scott heat heat-float64 ising jacobi \
    wave; do
    golden "examples/$name" 100 "$name" --size 48x32
done
golden examples/cavity 20 cavity --size 12
golden examples/dam-break 40 dam-break --size 150
golden examples/lenia 40 lenia --size 64x48
golden examples/poisson 1 poisson --size 20x12
golden examples/sandpile 40 sandpile --size 17
golden examples/shot 100 shot --size 48x32
golden examples/heat-1d 100 heat-1d --size 50
golden examples/heat-3d 40 heat-3d --size 20x12x16
golden examples/lattice-boltzmann 100 lattice-boltzmann --size 24x16 # it has nine fields
golden examples/life-3d 20 life-3d --size 16x12x8
golden examples/outer-product 25 outer-product --size 101x37

soup() {
    name=$1
    rule=$2
    shift 2
    golden "$name" 60 --soup 0.4 --seed 1 --rule "$rule" "$@"
}

soup rules/totalistic B36/S23:T70,45
soup rules/von-neumann B2/S013V:T70,45
soup rules/hexagonal B2/S34H:T70,45
soup rules/isotropic B2-a/S12:T70,45
soup rules/map MAPFmhZlg:T70,45
soup rules/wolfram W110:T70,45
soup rules/b0 B013/S23:T70,45
soup rules/generations 345/2/4:T70,45
soup rules/larger-than-life R5,C0,M1,S34..58,B34..45,NM:T70,45
soup rules/hrot R2,C2,S0,7-9,B3,5,NN:T70,45
soup rules/table LifeHistory:T70,45
soup rules/tree "$folder/Sum3.rule:T70,45"

soup grids/torus B3/S23:T70,45
soup grids/shifted B3/S23:T70+3,45
soup grids/tube B3/S23:T0,45
soup grids/walled B3/S23:P70,45
soup grids/klein 'B3/S23:K70*,45'
soup grids/cross-surface B3/S23:C70,45
soup grids/sphere B3/S23:S45
soup grids/mirrors B3/S23 --size 70x45 --boundary nearest,reflect

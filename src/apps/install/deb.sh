#!/usr/bin/env bash
# `deb.sh BUILD FOLDER` packs a meson build whose prefix is /usr, and prints the package's path.
set -euo pipefail
umask 022
build=$(realpath "$1") folder=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# dpkg-shlibdeps looks for a package's files and its control file below debian/.
tree=debian/gridstep
meson install -C "$build" --destdir "$work/$tree" --strip --quiet >&2
[[ -x $tree/usr/bin/gridstep ]] || { echo "deb.sh: the prefix of $build is not /usr" >&2 && exit 2; }
gzip -9n "$tree"/usr/share/man/man1/*
mkdir "$tree/DEBIAN"
touch debian/control
library=$(find "$tree" -type f -name 'libgridstep.so.*')
chmod 644 "$library"
libraries=$(dpkg-shlibdeps -O "$tree"/usr/bin/* "$library")

version=$("$tree/usr/bin/gridstep" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
# libnetcdf is loaded only when it is needed, so dpkg-shlibdeps does not see it.
netcdf=$(dpkg-query -W -f '${Depends}' libnetcdf-dev | grep -om 1 'libnetcdf[0-9][0-9a-z]*')
recommends="ffmpeg, $netcdf"
[[ ! -e $tree/usr/bin/gridstep-view ]] || libraries+=", fonts-dejavu-core, fonts-font-awesome"
[[ ! -e $tree/usr/bin/gridstep-mpi ]] || recommends+=", openmpi-bin"
cat >"$tree/DEBIAN/control" <<END
Package: gridstep
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The gridstep project}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, pocl-opencl-icd | opencl-icd
Recommends: $recommends
Suggests: golly
Section: science
Priority: optional
Description: cellular automata and stencil models on any OpenCL device
 gridstep steps grids by Golly's rules or by your own stencils, on a GPU or a
 CPU, with the same bits on every device. This package has its programs, its C
 library with the header, and the manual.
END
soname=$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')
echo "libgridstep ${soname##*.} gridstep (>= $version)" >"$tree/DEBIAN/shlibs"
echo 'activate-noawait ldconfig' >"$tree/DEBIAN/triggers"
(cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

package=$folder/gridstep_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$tree" "$package" >/dev/null
echo "$package"

# The first program in an image's sandbox. It starts with empty folders, and fills them.
#   boot.sh set-up FOLDER SCRIPT OWN_FOLDER...   runs SCRIPT, and packs what it leaves
#   boot.sh run FOLDER RESULT COMMAND...         unpacks that, runs COMMAND, and keeps RESULT
set -e
shopt -s nullglob
exec 2>&1
PATH=/system/bin:/toolchain/bin
mode=$1 folder=$2

lay_out() {
  mkdir -p /usr/{bin,sbin,lib/jvm,include,share,src} /usr/local/{bin,sbin,lib,include,share,src} \
    /var/{tmp,log,lib/apt/lists,cache/apt} /etc/{apt/sources.list.d,profile.d,sudoers.d} /root/.local
  for place in /system/bin /toolchain/bin; do ln -sf "$place"/* /usr/bin; done
  for name in apt apt-get apt-key add-apt-repository apt-add-repository dpkg-reconfigure \
    update-alternatives update-ca-certificates locale-gen ldconfig sudo su runuser \
    useradd adduser groupadd addgroup usermod; do
    ln -sf /mnt/kit/stand-in.sh "/usr/bin/$name"
  done
  ln -s "$(realpath /lib64)/../usr/lib/locale" /usr/lib/locale
  ln -s /system/share/zoneinfo /usr/share/zoneinfo
  echo root:x:0:0::/root:/bin/bash >/etc/passwd
  echo root:x:0: >/etc/group
  touch /root/.bashrc
  # The files' real owner is not the root that programs are told of.
  printf '[safe]\ndirectory = *\n' >/root/.gitconfig
  # Where Ubuntu has what the toolchain keeps elsewhere.
  for header in /toolchain/include/{catch2/catch.hpp,catch2,eigen3,gtest,gmock,boost}; do
    if [[ -e $header ]]; then ln -s "$header" /usr/include; fi
  done
  if [[ -e /toolchain/include/json ]]; then ln -s /toolchain/include /usr/include/jsoncpp; fi
  if [[ -e /toolchain/include/gtest ]]; then
    for name in gtest googletest; do install -DT /mnt/kit/gtest.cmake /usr/src/$name/CMakeLists.txt; done
  fi
  for record in /toolchain/conda-meta/openjdk-*; do
    version=${record##*/openjdk-} java=$(realpath /toolchain/bin/java)
    for name in default-java java-"${version%%.*}"-openjdk-{amd64,arm64}; do
      ln -s "${java%/bin/java}" "/usr/lib/jvm/$name"
    done
    # It can't see its limit, and would be killed where it should throw OutOfMemoryError.
    rm /usr/bin/java
    printf '#!/bin/sh\nexec /toolchain/bin/java -XX:MaxRAM=%sm "$@"\n' "$MEMORY_MB" >/usr/bin/java
    chmod +x /usr/bin/java
  done
}

# Runs a command as the image's root. Then ends what it left running, as a container's end would.
enter() {
  status=0
  (
    cd "$folder"
    export HOME=/root USER=root LC_ALL=C.UTF-8 PIP_NO_INDEX=1 PIP_DISABLE_PIP_VERSION_CHECK=1
    export PATH=/usr/local/sbin:/usr/local/bin:/root/.local/bin:/usr/sbin:/usr/bin
    export {C,CPLUS}_INCLUDE_PATH=/usr/local/include:/usr/include
    export {,LD_}LIBRARY_PATH=/usr/local/lib:/usr/lib
    export CMAKE_PREFIX_PATH=/toolchain PIP_FIND_LINKS=/toolchain/wheelhouse
    "$@"
  ) || status=$?
  for process in /proc/[0-9]*; do
    case ${process#/proc/} in
      1 | "$$" | "$PPID") ;;
      *) kill -KILL "${process#/proc/}" 2>/dev/null || true ;;
    esac
  done
}

set_up() {
  export {http,https}_proxy=http://127.0.0.1:3128 no_proxy=sandbox
  export {SSL_CERT_FILE,CURL_CA_BUNDLE,GIT_SSL_CAINFO}=/mnt/network/authorities.pem
  export {REQUESTS_CA_BUNDLE,NODE_EXTRA_CA_CERTS}=$SSL_CERT_FILE
  JAVA_TOOL_OPTIONS=$(echo -Dhttp{,s}.proxy{Host=127.0.0.1,Port=3128})
  export JAVA_TOOL_OPTIONS MAVEN_ARGS=-Daether.connector.http.useSystemProperties=true
  export PYTHONPATH=/mnt/kit PIP_LOG=/work/pip.log PIP_ROOT_USER_ACTION=ignore
  socat TCP4-LISTEN:3128,bind=127.0.0.1,fork UNIX-CONNECT:/mnt/network/proxy &
  until grep -q ':0C38 ' /proc/net/tcp; do kill -0 $! && sleep 0.01 || return; done
  command_not_found_handle() {
    echo "$1: command not found" | tee -a /work/not-found >&2
    return 127
  }
  export -f command_not_found_handle
  bash "$1"
}

if [[ $mode == run ]]; then
  tar -xf /mnt/image/root.tar -C /
  mkdir -p /work/given /work/out
  cp -r --remove-destination /work/given/. /
  rm -r /work/given
  enter "${@:4}"
  if [[ -f $3 ]]; then cp "$3" /work/out/result; fi
  exit "$status"
fi

lay_out
cp -r /mnt/given/. /
touch /work/{requests,pip.log}
enter set_up "$3"
# What a source archive needs shows only when pip builds it.
sed -En 's/.*ERROR: No matching distribution found for ([^;]*).*/pypi \1/p' /work/pip.log >>/work/requests
if grep -vxFf /work/met /work/requests >/work/out/unmet || [[ -e /work/out/other-user ]]; then exit 0; fi
if ((status)); then exit "$status"; fi
# A script may ignore these faults, which it didn't have at home, and leave a grader that gives zeros.
if grep -E '^\S+ (ERROR|error): ' /work/pip.log | grep -v "dependency resolver"; then exit 1; fi
if [[ -e /work/not-found ]]; then
  sort -u /work/not-found
  echo "Name the package that has each missing command in the step's option \`apt\`."
  exit 127
fi
find /usr /etc /tmp "${@:4}" -mindepth 1 -maxdepth 1 -regextype egrep \
  ! -regex '/etc/(hosts|hostname|resolv.conf|mtab)' -printf '.%p\0' >/work/entries
cd /
# A real root reads and writes whatever the modes say.
xargs -0 chmod -fR u+rwX </work/entries || true
tar -cf /work/out/root.tar --null -T /work/entries

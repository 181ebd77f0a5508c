#!/system/bin/bash
# Stands in for the administrator's commands of Ubuntu, by the name that it is called with.
name=${0##*/}

# There is one real user, so an autograder can't hide its files from students' code behind another.
become() {
  [[ $1 == root || -e /etc/one-user ]] && return
  mkdir -p /work/out
  echo "$name: there is only one user here" | tee /work/out/other-user >&2
  exit 1
}

case $name in
  apt | apt-get)
    verb=
    while (($#)); do
      case $1 in
        -o | -t | -c) shift ;;
        -*) ;;
        *) if [[ $verb == *install ]]; then echo "apt ${1%%[=:]*}" >>/work/requests; fi
           verb=${verb:-$1} ;;
      esac
      shift
    done
    ;;
  update-alternatives)
    case $1 in
      --install) link=$2 target=$4 ;;
      --set) link=/usr/bin/$2 target=$3 ;;
      *) exit ;;
    esac
    [[ $link -ef $target || ! -e $target || $2 == *java* ]] || ln -sf "$(realpath "$target")" "$link"
    ;;
  useradd | adduser | groupadd | addgroup)
    become another
    # Which word is the name depends on the options, and spare names do no harm.
    for word; do
      if [[ $word =~ ^[a-z_][a-z0-9_-]*$ ]]; then
        echo "$word:x:0:0::/home/$word:/bin/bash" >>/etc/passwd
        echo "$word:x:0:" >>/etc/group
        mkdir -p "/home/$word"
      fi
    done
    ;;
  sudo)
    while [[ $1 == -* ]]; do
      case $1 in
        -u | --user) become "$2"; shift ;;
        -u* | --user=*) become another ;;
        -g) shift ;;
      esac
      shift
    done
    exec env "$@"
    ;;
  su | runuser)
    user= command=()
    while (($#)); do
      case $1 in
        -c | --command) command=(bash -c "$2"); shift ;;
        -u) user=$2; shift ;;
        -s | -g) shift ;;
        --) command=("${@:2}"); break ;;
        -*) ;;
        *) if [[ $user ]]; then command=("$@"); break; fi
           user=$1 ;;
      esac
      shift
    done
    become "${user:-root}"
    exec "${command[@]:-bash}"
    ;;
esac

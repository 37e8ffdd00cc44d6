
# ENVIRONMENT

*WATTLE_BACKEND*
	portable, avx2, avx512 or neon. One that the processor lacks is an error.

*WATTLE_ETCD*
	etcd's client URLs, for shared keys and ledger nodes.

*WATTLE_ETCD_CACERT*, *WATTLE_ETCD_CERT*, *WATTLE_ETCD_KEY*
	The files of the authority that signed etcd's certificates, of the
	certificate to show to etcd, and of that certificate's private key.

*WATTLE_ETCD_TIMEOUT*
	How many seconds to keep trying etcd; 15 by default. An option such as
	*--etcd-timeout* wins over its variable.

*TMPDIR*
	Where temporary files go, such as a copy of a pipe that SLH-DSA reads twice.

*XDG_STATE_HOME*
	Where stateful keys have their records; _~/.local/state_ by default.

# FILES

_NAME.key_, _NAME.pub_
	A private key in PKCS#8 and its public key, both PEM. An LMS or XMSS key has
	a format of its own, and counts its signatures in that file: *never copy it*.

_NAME.key.cache_
	The trees of a stateful key. They are built again if it is lost, and no
	output may replace it.

_$XDG_STATE_HOME/wattle/records_
	The signatures that each stateful key has made, to catch a restored copy.
	A key without a record does not sign until *wattle key adopt* starts one.
	Beside each record is the log that *wattle key log* shows.

_$XDG_STATE_HOME/wattle/leases_
	How far each bound key has signed here, to catch a counter that went back.

_FILE.sig_
	The signature of a file, or of a manifest, as the standard's raw bytes.

_DIR/ledger.db_
	A ledger's blocks, accounts and queue, in SQLite.

Without *--force*, an output replaces only an empty file or one that could be an
earlier output of the same command. No output replaces an input.

# SEE ALSO

Each command has a page, such as *wattle-sign*(1), *wattle-key-show*(1) and
*wattle-ledger-send*(1). *wattle*(3) is the library. The guides are in
_share/doc/wattle_ under the prefix of the installation.

// client ADDRESS ROOT.crt: fetches a page over X25519MLKEM768 alone, and prints the status line.
package main

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log"
	"os"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	root, err := os.ReadFile(os.Args[2])
	check(err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(root)
	connection, err := tls.Dial("tcp", os.Args[1], &tls.Config{
		RootCAs:          roots,
		MinVersion:       tls.VersionTLS13,
		CurvePreferences: []tls.CurveID{tls.X25519MLKEM768},
	})
	check(err)
	_, err = fmt.Fprint(connection, "GET / HTTP/1.0\r\n\r\n")
	check(err)
	line, _, err := bufio.NewReader(connection).ReadLine()
	check(err)
	fmt.Println(string(line))
}

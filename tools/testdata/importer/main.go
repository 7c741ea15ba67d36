// A program outside the module, which check-release.sh builds against the library.
package main

import (
	"context"
	"fmt"
	"log"

	copse "github.com/copse-debug/copse-debug"
	"github.com/copse-debug/copse-debug/debugger"
)

func main() {
	ctx := context.Background()
	session, err := copse.Connect(ctx, copse.Options{Demo: true})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	broke, err := session.Break(ctx, debugger.Spec{Kind: debugger.KindCall, Target: "Canvas/Mgr:Shop.buy"}, "Canvas/BuyBtn")
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(broke.Paused.Frames[0].Fn)
}

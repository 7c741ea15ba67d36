package cdpclient

import (
	"context"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/mafredri/cdp/protocol/io"

	"github.com/copse-debug/copse-debug/fault"
)

// Load fetches an http or https URL through the browser, with the document's
// cookies and under its content security policy. It works while the page is stopped.
func (c *Context) Load(ctx context.Context, address string, limit int) ([]byte, error) {
	loaded, err := cdp.Call(ctx, c.Session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: cdp.FrameID(c.FrameID), URL: address,
		Options: &network.LoadNetworkResourceOptions{DisableCache: true, IncludeCredentials: true},
	})
	if err != nil {
		return nil, err
	}
	if resource := loaded.Resource; !resource.Success {
		return nil, fmt.Errorf("status %v %s", resource.HTTPStatusCode, resource.NetErrorName)
	}
	stream := io.StreamHandle(loaded.Resource.Stream)
	defer c.Session.Post("IO.close", io.NewCloseArgs(stream))
	tooLarge := fault.New(fault.TooLarge, "it is larger than %d MB", limit>>20)
	for name, value := range loaded.Resource.Headers {
		if size, _ := strconv.Atoi(fmt.Sprint(value)); size > limit && strings.EqualFold(name, "Content-Length") {
			return nil, tooLarge
		}
	}
	var content []byte
	for {
		var chunk io.ReadReply
		if err := c.Session.Call(ctx, "IO.read", io.NewReadArgs(stream).SetSize(4<<20), &chunk); err != nil {
			return nil, err
		}
		if chunk.Base64Encoded == nil || !*chunk.Base64Encoded {
			content = append(content, chunk.Data...)
		} else {
			content, err = base64.StdEncoding.AppendDecode(content, []byte(chunk.Data))
		}
		if err != nil {
			return nil, err
		}
		if len(content) > limit {
			return nil, tooLarge
		}
		if chunk.EOF {
			return content, nil
		}
	}
}

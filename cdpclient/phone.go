package cdpclient

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/emulation"
)

// phoneAgent is what Chrome says on every Android phone.
const phoneAgent = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"

// EmulatePhone goes before the tab's first page.
func (t *Tab) EmulatePhone(ctx context.Context, width, height int64) error {
	metrics := map[string]any{"width": width, "height": height, "deviceScaleFactor": 2, "mobile": true}
	return errors.Join(t.Call(ctx, emulation.CommandSetDeviceMetricsOverride, metrics, nil), t.Prepare(ctx, func(ctx context.Context, s *Session) error {
		return errors.Join(
			s.Call(ctx, emulation.CommandSetTouchEmulationEnabled, map[string]any{"enabled": true, "maxTouchPoints": 5}, nil),
			s.Call(ctx, emulation.CommandSetUserAgentOverride, map[string]string{"userAgent": phoneAgent, "platform": "Linux armv81"}, nil),
		)
	}))
}

// ThatOpen's worker, bundled with the app so that nothing comes from the network.

import "@thatopen/fragments/worker";
